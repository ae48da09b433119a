"""Speed and memory, beside scikit-learn, LightGBM and pandas: `make bench`."""
