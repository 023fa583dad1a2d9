"""The public functions, a module for each job. Each takes data and options, or a Spec that holds both."""
