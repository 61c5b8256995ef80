"""A feed over Home Assistant's WebSocket API. It only ever reads."""
