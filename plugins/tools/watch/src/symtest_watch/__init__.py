"""`symtest watch`: reruns the tests that a save affects."""
