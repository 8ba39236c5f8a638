"""Drawing a wave's sample, comparing it with its frame, freezing it and topping it up."""
