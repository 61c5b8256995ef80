"""The geometry of each chart. Its markup is the macro of the same name in `templates/charts`."""
