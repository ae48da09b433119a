"""What commit ca0a56d added to the promises of fec5b4c.

Left free, since the release had them wrong or they are a matter of wording: `chance`, `adjusted_gain` and
`p_value` of numbers that are cut, a `sample_weight` of whole numbers, how many rows a budget of rows takes,
the figures in headlines, the view that an upload or an analyst's sample opens on, and every sentence. Where
gradient boosting chooses its own rounds, it is held to its accuracy and not to its terms.
"""
