"""The JSON API, a module to a subject. Routes are thin: the logic is in `service`."""
