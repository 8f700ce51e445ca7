"""From a person's file to a feature matrix."""
