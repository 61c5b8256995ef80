"""Uses, signs of life and coverage to judgement."""
