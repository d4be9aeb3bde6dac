"""Scripts that run in a child process under limits, and the code that starts them."""
