"""How close an evaluator comes to perfect play."""
