"""The Angel Eye electronic shoe: decoding what it says, and driving a table with it."""
