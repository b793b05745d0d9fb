# The lexrow command.
