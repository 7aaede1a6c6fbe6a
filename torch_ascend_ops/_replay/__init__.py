"""Turns the Python between a call and its launches into a list that is quick to run again."""
