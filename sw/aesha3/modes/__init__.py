"""What jobs each algorithm needs: for one message as a `Mode`, and for many as a `Table`."""
