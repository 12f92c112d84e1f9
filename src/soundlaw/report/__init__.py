"""Results as pages, figures and exports."""
