"""The functions of fields that only some scripts enter: pictures, signals, records, tables and the like."""
