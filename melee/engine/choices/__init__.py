"""Best play: minimax over turn-taking, and the best mix of secret picks."""
