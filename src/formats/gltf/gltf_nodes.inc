// Node types that only the glTF reader creates, in the syntax of nodes/standard_nodes.inc.
// They hold data and have no behaviour.

// A scalar component of an animated property that has no X3D field. Its name is the JSON pointer.
{"GltfProperty", "glTF", "children",
 "io SFFloat value 0;"},
// A child of a Transform that deforms the Shapes in the Transform's space. `weights` are the initial
// morph weights, and `animatedWeights` holds a MorphWeight for each one that is animated.
{"MeshDeformer", "glTF", "children",
 "init MFNode animatedWeights;init SFNode skin;init MFFloat weights;"},
{"MeshSkin", "glTF", "skin",
 "init MFMatrix4f inverseBindMatrices;init MFNode joints;"},
// A Coordinate with JOINTS_n and WEIGHTS_n attributes, concatenated for each point.
{"MeshCoordinate", "glTF", "coord",
 "init MFInt32 influenceJoints;init MFFloat influenceWeights;io MFVec3f point;init MFNode targets;"},
{"MorphTarget", "glTF", "targets",
 "init MFVec3f displacements;init SFString name;"},
{"MorphWeight", "glTF", "animatedWeights",
 "init SFInt32 target 0;io SFFloat weight 0;"},
