"""What the stages take and give: options, masks, scenes, crops, mappings and models."""
