"""The cases of `bench/wide`, a module for each kind of user."""
