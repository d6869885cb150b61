"""One reader for each layout. All give rows with the columns of `ROW_SCHEMA` that they know."""
