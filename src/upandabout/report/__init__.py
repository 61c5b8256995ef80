"""An assessment as terminal text, JSON or HTML."""
