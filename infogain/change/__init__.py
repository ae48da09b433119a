"""Why a rate, a mean or a total differs between two groups of rows."""
