"""Pictures of counts and their seriation: the Ford diagram, the order and the map."""
