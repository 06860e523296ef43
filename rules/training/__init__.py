"""ML5: training that silently goes wrong."""
