"""Reading a table whose parts the user has marked on its raw sheet."""
