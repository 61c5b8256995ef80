"""What Home Assistant's history CSV and its recorder database share."""
