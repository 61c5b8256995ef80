"""What is on together, as activities and outliers (Grewal, Kaur and Park 2019)."""
