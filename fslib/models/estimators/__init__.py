"""The models that are our own, or wrapped, as scikit-learn estimators."""
