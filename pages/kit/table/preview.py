from pages.kit.table.columns import show_columns as show_reading

__all__ = ["show_reading"]
