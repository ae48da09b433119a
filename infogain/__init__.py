"""Entropy, information gain, decision trees and AdaBoost, with the working shown."""

__version__ = "1.0.0"
