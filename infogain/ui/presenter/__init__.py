"""Presenter mode: one slide on the whole screen."""
