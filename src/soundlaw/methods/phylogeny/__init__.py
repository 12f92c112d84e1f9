"""Words on trees."""
