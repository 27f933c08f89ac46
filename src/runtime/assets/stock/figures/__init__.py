"""Stock figures: solids on a rig, posed in 3D and drawn as cartoons with clips."""
