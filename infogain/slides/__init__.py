"""Each page as a deck for a projector: a sentence, a picture and the arithmetic of one step at a time."""
