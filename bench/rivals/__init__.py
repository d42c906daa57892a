"""Programs that answer a suite with another engine: SUITE FOLDER in, one JSON object out."""
