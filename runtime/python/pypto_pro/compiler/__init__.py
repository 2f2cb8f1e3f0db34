"""From a kernel's source to `.pto` text, by evaluating all that is known before the launch."""
