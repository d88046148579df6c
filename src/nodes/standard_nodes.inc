// Every node of X3D 4.0: name, component, default containerField and fields, from the Web3D
// Consortium's X3D Unified Object Model. `metadata`, which all nodes have, is omitted.
// A field is `ACCESS TYPE[:QUANTITY] name[|synonym] default`. ACCESS is init, in, out or io, and
// QUANTITY is the UNIT category that scales the field: length or angle. An interpolator's keyValue
// has none because it may drive a scale, nor do geographic and texture coordinates.
{"AcousticProperties", "Shape", "acousticProperties",
 "io SFFloat absorption 0;io SFString description;io SFFloat diffuse 0;io SFBool enabled true;"
 "io SFFloat refraction 0;io SFFloat specular 0;"},
{"Analyser", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;io SFInt32 fftSize 2048;"
 "io SFInt32 frequencyBinCount 1024;io SFFloat gain 1;out SFBool isActive;out SFBool isPaused;"
 "io SFFloat maxDecibels -30;io SFFloat minDecibels -100;io SFTime pauseTime 0;"
 "io SFTime resumeTime 0;io SFFloat smoothingTimeConstant 0.8;io SFTime startTime 0;"
 "io SFTime stopTime 0;io SFTime tailTime 0;"},
{"Anchor", "Networking", "children",
 "in MFNode addChildren;io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;"
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFString description;io SFBool load true;"
 "io MFString parameter;in MFNode removeChildren;io MFString url;io SFBool visible|render true;"},
{"Appearance", "Shape", "appearance",
 "io SFNode acousticProperties;io SFFloat alphaCutoff 0.5;io SFString alphaMode AUTO;"
 "io SFNode backMaterial;io SFNode fillProperties;io SFNode lineProperties;io SFNode material;"
 "io SFNode pointProperties;io MFNode shaders;io SFNode texture;io SFNode textureTransform;"},
{"Arc2D", "Geometry2D", "geometry",
 "init SFFloat:angle endAngle 1.570796;init SFFloat:length radius 1;"
 "init SFFloat:angle startAngle 0;"},
{"ArcClose2D", "Geometry2D", "geometry",
 "init SFString closureType PIE;init SFFloat:angle endAngle 1.570796;"
 "init SFFloat:length radius 1;init SFBool solid false;init SFFloat:angle startAngle 0;"},
{"AudioClip", "Sound", "source",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "out SFTime duration_changed;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFBool load true;io SFBool loop false;"
 "io SFTime pauseTime 0;io SFFloat pitch 1.0;io SFTime resumeTime 0;io SFTime startTime 0;"
 "io SFTime stopTime 0;io MFString url;"},
{"AudioDestination", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "io SFBool enabled true;io SFFloat gain 1;out SFBool isActive;io SFInt32 maxChannelCount 2;"
 "io SFString mediaDeviceID;"},
{"Background", "EnvironmentalEffects", "children",
 "io MFString backUrl;out SFTime bindTime;io MFString bottomUrl;io MFString frontUrl;"
 "io MFFloat:angle groundAngle;io MFColor groundColor;out SFBool isBound;io MFString leftUrl;"
 "io MFString rightUrl;in SFBool set_bind;io MFFloat:angle skyAngle;io MFColor skyColor 0 0 0;"
 "io MFString topUrl;io SFFloat transparency 0;"},
{"BallJoint", "RigidBodyPhysics", "joints",
 "io SFVec3f:length anchorPoint 0 0 0;io SFNode body1;out SFVec3f:length body1AnchorPoint;"
 "io SFNode body2;out SFVec3f:length body2AnchorPoint;io MFString forceOutput \"NONE\";"},
{"Billboard", "Navigation", "children",
 "in MFNode addChildren;io SFVec3f axisOfRotation 0 1 0;init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;io MFNode children;"
 "in MFNode removeChildren;io SFBool visible|render true;"},
{"BiquadFilter", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "io SFFloat detune 0;out SFTime elapsedTime;io SFBool enabled true;io SFFloat frequency 350;"
 "io SFFloat gain 1;out SFBool isActive;out SFBool isPaused;io SFTime pauseTime 0;"
 "io SFFloat qualityFactor 1;io SFTime resumeTime 0;io SFTime startTime 0;io SFTime stopTime 0;"
 "io SFTime tailTime 0;io SFString type LOWPASS;"},
{"BlendedVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io SFNode renderStyle;io SFNode voxels;io SFFloat weightConstant1 0.5;"
 "io SFFloat weightConstant2 0.5;io SFString weightFunction1 CONSTANT;"
 "io SFString weightFunction2 CONSTANT;io SFNode weightTransferFunction1;"
 "io SFNode weightTransferFunction2;"},
{"BooleanFilter", "EventUtilities", "children",
 "out SFBool inputFalse;out SFBool inputNegate;out SFBool inputTrue;in SFBool set_boolean;"},
{"BooleanSequencer", "EventUtilities", "children",
 "io MFFloat key;io MFBool keyValue;in SFBool next;in SFBool previous;in SFFloat set_fraction;"
 "out SFBool value_changed;"},
{"BooleanToggle", "EventUtilities", "children",
 "in SFBool set_boolean;io SFBool toggle false;"},
{"BooleanTrigger", "EventUtilities", "children",
 "in SFTime set_triggerTime;out SFBool triggerTrue;"},
{"BoundaryEnhancementVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFFloat boundaryOpacity 0.9;io SFBool enabled true;io SFFloat opacityFactor 2;"
 "io SFFloat retainedOpacity 0.2;"},
{"BoundedPhysicsModel", "ParticleSystems", "physics",
 "io SFBool enabled true;io SFNode geometry;"},
{"Box", "Geometry3D", "geometry",
 "init SFVec3f:length size 2 2 2;init SFBool solid true;"},
{"BufferAudioSource", "Sound", "children",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io MFFloat buffer;"
 "io SFTime bufferDuration 0;out SFInt32 bufferlength;out SFInt32 channelCount;"
 "io SFString channelCountMode MAX;io SFString channelInterpretation SPEAKERS;"
 "io SFString description;io SFFloat detune 0;out SFTime elapsedTime;io SFBool enabled true;"
 "io SFFloat gain 1;out SFBool isActive;out SFBool isPaused;out SFInt32 length;"
 "io SFBool load true;io SFBool loop false;io SFFloat loopEnd 0;io SFFloat loopStart 0;"
 "io SFInt32 numberOfChannels 0;io SFTime pauseTime 0;io SFFloat playbackRate 1;"
 "io SFTime resumeTime 0;io SFFloat sampleRate 0;io SFTime startTime 0;io SFTime stopTime 0;"
 "io MFString url;"},
{"CADAssembly", "CADGeometry", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFString name;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"CADFace", "CADGeometry", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFString name;io SFNode shape;io SFBool visible|render true;"},
{"CADLayer", "CADGeometry", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFString name;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"CADPart", "CADGeometry", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;io MFNode children;"
 "io SFString name;in MFNode removeChildren;io SFRotation rotation 0 0 1 0;"
 "io SFVec3f scale 1 1 1;io SFRotation scaleOrientation 0 0 1 0;"
 "io SFVec3f:length translation 0 0 0;io SFBool visible|render true;"},
{"CartoonVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFInt32 colorSteps 4;io SFBool enabled true;io SFColorRGBA orthogonalColor 1 1 1 1;"
 "io SFColorRGBA parallelColor 0 0 0 1;io SFNode surfaceNormals;"},
{"ChannelMerger", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "io SFBool enabled true;io SFFloat gain 1;"},
{"ChannelSelector", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io SFInt32 channelSelection 0;io MFNode children;"
 "io SFString description;io SFBool enabled true;io SFFloat gain 1;"},
{"ChannelSplitter", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "io SFBool enabled true;io SFFloat gain 1;io MFNode outputs;"},
{"Circle2D", "Geometry2D", "geometry",
 "init SFFloat:length radius 1;"},
{"ClipPlane", "Rendering", "children",
 "io SFBool enabled true;io SFVec4f plane 0 1 0 0;"},
{"CollidableOffset", "RigidBodyPhysics", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;init SFNode collidable;io SFBool enabled true;"
 "io SFRotation rotation 0 0 1 0;io SFVec3f:length translation 0 0 0;"
 "io SFBool visible|render true;"},
{"CollidableShape", "RigidBodyPhysics", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFBool enabled true;io SFRotation rotation 0 0 1 0;"
 "init SFNode shape;io SFVec3f:length translation 0 0 0;io SFBool visible|render true;"},
{"Collision", "Navigation", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;out SFTime collideTime;"
 "io SFString description;io SFBool enabled|collide true;out SFBool isActive;init SFNode proxy;"
 "in MFNode removeChildren;io SFBool visible|render true;"},
{"CollisionCollection", "RigidBodyPhysics", "collider",
 "io MFString appliedParameters \"BOUNCE\";init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;io SFFloat bounce 0;"
 "io MFNode collidables;io SFString description;io SFBool enabled true;"
 "io SFVec2f frictionCoefficients 0 0;io SFFloat:length minBounceSpeed 0.1;"
 "io SFVec2f slipFactors 0 0;io SFFloat softnessConstantForceMix 0.0001;"
 "io SFFloat softnessErrorCorrection 0.8;io SFVec2f:length surfaceSpeed 0 0;"
 "io SFBool visible|render true;"},
{"CollisionSensor", "RigidBodyPhysics", "children",
 "io SFNode collider;out MFNode contacts;io SFString description;io SFBool enabled true;"
 "out MFNode intersections;out SFBool isActive;"},
{"CollisionSpace", "RigidBodyPhysics", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode collidables;io SFBool enabled true;"
 "io SFBool useGeometry false;io SFBool visible|render true;"},
{"Color", "Rendering", "color",
 "io MFColor color;"},
{"ColorChaser", "Followers", "children",
 "init SFTime duration 1;init SFColor initialDestination 0.8 0.8 0.8;"
 "init SFColor initialValue 0.8 0.8 0.8;out SFBool isActive;in SFColor set_destination;"
 "in SFColor set_value;out SFColor value_changed;"},
{"ColorDamper", "Followers", "children",
 "init SFColor initialDestination 0.8 0.8 0.8;init SFColor initialValue 0.8 0.8 0.8;"
 "out SFBool isActive;init SFInt32 order 3;in SFColor set_destination;in SFColor set_value;"
 "io SFTime tau 0.3;io SFFloat tolerance -1;out SFColor value_changed;"},
{"ColorInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFColor keyValue;in SFFloat set_fraction;out SFColor value_changed;"},
{"ColorRGBA", "Rendering", "color",
 "io MFColorRGBA color;"},
{"ComposedCubeMapTexture", "CubeMapTexturing", "texture",
 "io SFNode backTexture|back;io SFNode bottomTexture|bottom;io SFString description;"
 "io SFNode frontTexture|front;io SFNode leftTexture|left;io SFNode rightTexture|right;"
 "init SFNode textureProperties;io SFNode topTexture|top;"},
{"ComposedShader", "Shaders", "shaders",
 "in SFBool activate;out SFBool isSelected;out SFBool isValid;init SFString language;"
 "io MFNode parts;"},
{"ComposedTexture3D", "Texturing3D", "texture",
 "io SFString description;init SFBool repeatR false;init SFBool repeatS false;"
 "init SFBool repeatT false;io MFNode texture;init SFNode textureProperties;"},
{"ComposedVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io MFNode renderStyle;"},
{"Cone", "Geometry3D", "geometry",
 "io SFBool bottom true;init SFFloat:length bottomRadius 1;init SFFloat:length height 2;"
 "io SFBool side true;init SFBool solid true;"},
{"ConeEmitter", "ParticleSystems", "emitter",
 "io SFFloat:angle angle 0.7854;io SFVec3f direction 0 1 0;io SFFloat mass 0;io SFBool on true;"
 "io SFVec3f:length position 0 0 0;io SFFloat:length speed 0;io SFFloat surfaceArea 0;"
 "io SFFloat variation 0.25;"},
{"Contact", "RigidBodyPhysics", "contacts",
 "io MFString appliedParameters \"BOUNCE\";io SFNode body1;io SFNode body2;io SFFloat bounce 0;"
 "io SFVec3f contactNormal 0 1 0;io SFFloat:length depth 0;io SFVec2f frictionCoefficients 0 0;"
 "io SFVec3f frictionDirection 0 1 0;io SFNode geometry1;io SFNode geometry2;"
 "io SFFloat:length minBounceSpeed 0;io SFVec3f:length position 0 0 0;"
 "io SFVec2f slipCoefficients 0 0;io SFFloat softnessConstantForceMix 0.0001;"
 "io SFFloat softnessErrorCorrection 0.8;io SFVec2f:length surfaceSpeed 0 0;"},
{"Contour2D", "NURBS", "trimmingContour",
 "in MFNode addChildren;io MFNode children;in MFNode removeChildren;"},
{"ContourPolyline2D", "NURBS", "children",
 "io MFVec2d controlPoint;"},
{"Convolver", "Sound", "children",
 "io MFFloat buffer;out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;out SFBool isActive;"
 "out SFBool isPaused;io SFBool normalize false;io SFTime pauseTime 0;io SFTime resumeTime 0;"
 "io SFTime startTime 0;io SFTime stopTime 0;io SFTime tailTime 0;"},
{"Coordinate", "Rendering", "coord",
 "io MFVec3f:length point;"},
{"CoordinateChaser", "Followers", "children",
 "init SFTime duration 1;init MFVec3f:length initialDestination 0 0 0;"
 "init MFVec3f:length initialValue 0 0 0;out SFBool isActive;in MFVec3f:length set_destination;"
 "in MFVec3f:length set_value;out MFVec3f:length value_changed;"},
{"CoordinateDamper", "Followers", "children",
 "init MFVec3f:length initialDestination 0 0 0;init MFVec3f:length initialValue 0 0 0;"
 "out SFBool isActive;init SFInt32 order 3;in MFVec3f:length set_destination;"
 "in MFVec3f:length set_value;io SFTime tau 0.3;io SFFloat tolerance -1;"
 "out MFVec3f:length value_changed;"},
{"CoordinateDouble", "Rendering", "coord",
 "io MFVec3d:length point;"},
{"CoordinateInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFVec3f keyValue;in SFFloat set_fraction;out MFVec3f value_changed;"},
{"CoordinateInterpolator2D", "Interpolation", "children",
 "io MFFloat key;io MFVec2f keyValue;in SFFloat set_fraction;out MFVec2f value_changed;"},
{"Cylinder", "Geometry3D", "geometry",
 "io SFBool bottom true;init SFFloat:length height 2;init SFFloat:length radius 1;"
 "io SFBool side true;init SFBool solid true;io SFBool top true;"},
{"CylinderSensor", "PointingDeviceSensor", "children",
 "io SFBool autoOffset true;io SFRotation axisRotation 0 0 1 0;io SFString description;"
 "io SFFloat:angle diskAngle 0.26179167;io SFBool enabled true;out SFBool isActive;"
 "out SFBool isOver;io SFFloat:angle maxAngle -1;io SFFloat:angle minAngle 0;"
 "io SFFloat:angle offset 0;out SFRotation rotation_changed;"
 "out SFVec3f:length trackPoint_changed;"},
{"DISEntityManager", "DIS", "children",
 "out MFNode addedEntities;io SFString address localhost;io SFInt32 applicationID 0;"
 "io MFNode children|mapping;io SFInt32 port 0;out MFNode removedEntities;io SFInt32 siteID 0;"},
{"DISEntityTypeMapping", "DIS", "children",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;init SFInt32 category 0;"
 "init SFInt32 country 0;io SFString description;init SFInt32 domain 0;init SFInt32 extra 0;"
 "init SFInt32 kind 0;io SFBool load true;init SFInt32 specific 0;init SFInt32 subcategory 0;"
 "io MFString url;"},
{"Delay", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFTime delayTime 0;"
 "io SFString description;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFTime maxDelayTime 1;io SFTime pauseTime 0;"
 "io SFTime resumeTime 0;io SFTime startTime 0;io SFTime stopTime 0;io SFTime tailTime 0;"},
{"DirectionalLight", "Lighting", "children",
 "io SFFloat ambientIntensity 0;io SFColor color 1 1 1;io SFVec3f direction 0 0 -1;"
 "io SFBool global false;io SFFloat intensity 1;io SFBool on true;io SFFloat shadowIntensity 1;"
 "io SFBool shadows false;"},
{"Disk2D", "Geometry2D", "geometry",
 "init SFFloat:length innerRadius 0;init SFFloat:length outerRadius 1;init SFBool solid false;"},
{"DoubleAxisHingeJoint", "RigidBodyPhysics", "joints",
 "io SFVec3f:length anchorPoint 0 0 0;io SFVec3f axis1 1 0 0;io SFVec3f axis2 0 1 0;"
 "io SFNode body1;out SFVec3f:length body1AnchorPoint;out SFVec3f body1Axis;io SFNode body2;"
 "out SFVec3f:length body2AnchorPoint;out SFVec3f body2Axis;"
 "io SFFloat:angle desiredAngularVelocity1 0;io SFFloat:angle desiredAngularVelocity2 0;"
 "io MFString forceOutput \"NONE\";out SFFloat:angle hinge1Angle;"
 "out SFFloat:angle hinge1AngleRate;out SFFloat:angle hinge2Angle;"
 "out SFFloat:angle hinge2AngleRate;io SFFloat:angle maxAngle1 3.141592653;"
 "io SFFloat maxTorque1 0;io SFFloat maxTorque2 0;io SFFloat:angle minAngle1 -3.141592653;"
 "io SFFloat stop1Bounce 0;io SFFloat stop1ConstantForceMix 0.001;"
 "io SFFloat stop1ErrorCorrection 0.8;io SFFloat suspensionErrorCorrection 0.8;"
 "io SFFloat suspensionForce 0;"},
{"DynamicsCompressor", "Sound", "children",
 "io SFTime attack 0.003;out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;out SFBool isActive;"
 "out SFBool isPaused;io SFFloat knee 30;io SFTime pauseTime 0;io SFFloat ratio 12;"
 "out SFFloat reduction;io SFTime release 0.25;io SFTime resumeTime 0;io SFTime startTime 0;"
 "io SFTime stopTime 0;io SFTime tailTime 0;io SFFloat threshold -24;"},
{"EaseInEaseOut", "Interpolation", "children",
 "io MFVec2f easeInEaseOut;io MFFloat key;out SFFloat modifiedFraction_changed;"
 "in SFFloat set_fraction;"},
{"EdgeEnhancementVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFColorRGBA edgeColor 0 0 0 1;io SFBool enabled true;"
 "io SFFloat:angle gradientThreshold 0.4;io SFNode surfaceNormals;"},
{"ElevationGrid", "Geometry3D", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "init SFFloat:angle creaseAngle 0;io SFNode fogCoord;init MFFloat:length height;"
 "io SFNode normal;init SFBool normalPerVertex true;in MFFloat:length set_height;"
 "init SFBool solid true;io SFNode texCoord;init SFInt32 xDimension 0;"
 "init SFFloat:length xSpacing 1.0;init SFInt32 zDimension 0;init SFFloat:length zSpacing 1.0;"},
{"EspduTransform", "DIS", "children",
 "in MFNode addChildren;io SFString address localhost;io SFInt32 applicationID 0;"
 "io MFFloat articulationParameterArray;io MFInt32 articulationParameterChangeIndicatorArray;"
 "io SFInt32 articulationParameterCount 0;io MFInt32 articulationParameterDesignatorArray;"
 "io MFInt32 articulationParameterIdPartAttachedToArray;"
 "io MFInt32 articulationParameterTypeArray;out SFFloat articulationParameterValue0_changed;"
 "out SFFloat articulationParameterValue1_changed;"
 "out SFFloat articulationParameterValue2_changed;"
 "out SFFloat articulationParameterValue3_changed;"
 "out SFFloat articulationParameterValue4_changed;"
 "out SFFloat articulationParameterValue5_changed;"
 "out SFFloat articulationParameterValue6_changed;"
 "out SFFloat articulationParameterValue7_changed;init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;"
 "io MFNode children;out SFTime collideTime;io SFInt32 collisionType 0;"
 "io SFInt32 deadReckoning 0;io SFString description;out SFTime detonateTime;"
 "io SFVec3f:length detonationLocation 0 0 0;io SFVec3f:length detonationRelativeLocation 0 0 0;"
 "io SFInt32 detonationResult 0;io SFBool enabled true;io SFInt32 entityCategory 0;"
 "io SFInt32 entityCountry 0;io SFInt32 entityDomain 0;io SFInt32 entityExtra 0;"
 "io SFInt32 entityID 0;io SFInt32 entityKind 0;io SFInt32 entitySpecific 0;"
 "io SFInt32 entitySubcategory 0;io SFInt32 eventApplicationID 0;io SFInt32 eventEntityID 0;"
 "io SFInt32 eventNumber 0;io SFInt32 eventSiteID 0;io SFBool fired1 false;"
 "io SFBool fired2 false;out SFTime firedTime;io SFInt32 fireMissionIndex 0;"
 "io SFFloat:length firingRange 0;io SFInt32 firingRate 0;io SFInt32 forceID 0;"
 "io SFInt32 fuse 0;io SFVec3d geoCoords 0 0 0;init MFString geoSystem \"GD\" \"WE\";"
 "out SFBool isActive;out SFBool isCollided;out SFBool isDetonated;out SFBool isNetworkReader;"
 "out SFBool isNetworkWriter;out SFBool isRtpHeaderHeard;out SFBool isStandAlone;"
 "io SFVec3f:length linearAcceleration 0 0 0;io SFVec3f:length linearVelocity 0 0 0;"
 "io SFString marking;io SFString multicastRelayHost;io SFInt32 multicastRelayPort 0;"
 "io SFInt32 munitionApplicationID 0;io SFVec3f:length munitionEndPoint 0 0 0;"
 "io SFInt32 munitionEntityID 0;io SFInt32 munitionQuantity 0;io SFInt32 munitionSiteID 0;"
 "io SFVec3f:length munitionStartPoint 0 0 0;io SFString networkMode standAlone;"
 "io SFInt32 port 0;io SFTime readInterval 0.1;in MFNode removeChildren;"
 "io SFRotation rotation 0 0 1 0;io SFBool rtpHeaderExpected false;io SFVec3f scale 1 1 1;"
 "io SFRotation scaleOrientation 0 0 1 0;in SFFloat set_articulationParameterValue0;"
 "in SFFloat set_articulationParameterValue1;in SFFloat set_articulationParameterValue2;"
 "in SFFloat set_articulationParameterValue3;in SFFloat set_articulationParameterValue4;"
 "in SFFloat set_articulationParameterValue5;in SFFloat set_articulationParameterValue6;"
 "in SFFloat set_articulationParameterValue7;io SFInt32 siteID 0;out SFTime timestamp;"
 "io SFVec3f:length translation 0 0 0;io SFBool visible|render true;io SFInt32 warhead 0;"
 "io SFTime writeInterval 1.0;"},
{"ExplosionEmitter", "ParticleSystems", "emitter",
 "io SFFloat mass 0;io SFBool on true;io SFVec3f:length position 0 0 0;"
 "io SFFloat:length speed 0;io SFFloat surfaceArea 0;io SFFloat variation 0.25;"},
{"Extrusion", "Geometry3D", "geometry",
 "init SFBool beginCap true;init SFBool ccw true;init SFBool convex true;"
 "init SFFloat:angle creaseAngle 0;init MFVec2f:length crossSection 1 1 1 -1 -1 -1 -1 1 1 1;"
 "init SFBool endCap true;init MFRotation orientation 0 0 1 0;init MFVec2f scale 1 1;"
 "in MFVec2f:length set_crossSection;in MFRotation set_orientation;in MFVec2f set_scale;"
 "in MFVec3f:length set_spine;init SFBool solid true;init MFVec3f:length spine 0 0 0 0 1 0;"},
{"FillProperties", "Shape", "fillProperties",
 "io SFBool filled true;io SFColor hatchColor 1 1 1;io SFBool hatched true;"
 "io SFInt32 hatchStyle 1;"},
{"FloatVertexAttribute", "Shaders", "attrib",
 "init SFString name;init SFInt32 numComponents 4;io MFFloat value;"},
{"Fog", "EnvironmentalEffects", "children",
 "out SFTime bindTime;io SFColor color 1 1 1;io SFString fogType LINEAR;out SFBool isBound;"
 "in SFBool set_bind;io SFFloat:length visibilityRange 0;"},
{"FogCoordinate", "EnvironmentalEffects", "fogCoord",
 "io MFFloat:length depth;"},
{"FontStyle", "Text", "fontStyle",
 "io MFString family \"SERIF\";io SFBool horizontal true;io MFString justify \"BEGIN\";"
 "io SFString language;io SFBool leftToRight true;io SFFloat:length size 1.0;"
 "io SFFloat spacing 1.0;io SFString style PLAIN;io SFBool topToBottom true;"},
{"ForcePhysicsModel", "ParticleSystems", "physics",
 "io SFBool enabled true;io SFVec3f force 0 -9.8 0;"},
{"Gain", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;out SFBool isActive;"
 "out SFBool isPaused;io SFTime pauseTime 0;io SFTime resumeTime 0;io SFTime startTime 0;"
 "io SFTime stopTime 0;io SFTime tailTime 0;"},
{"GeneratedCubeMapTexture", "CubeMapTexturing", "texture",
 "io SFString description;init SFInt32 size 128;init SFNode textureProperties;"
 "io SFString update NONE;"},
{"GeoCoordinate", "Geospatial", "coord",
 "init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";io MFVec3d point;"},
{"GeoElevationGrid", "Geospatial", "geometry",
 "init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "init SFDouble:angle creaseAngle 0;init SFVec3d geoGridOrigin 0 0 0;init SFNode geoOrigin;"
 "init MFString geoSystem \"GD\" \"WE\";init MFDouble:length height 0 0;io SFNode normal;"
 "init SFBool normalPerVertex true;in MFDouble:length set_height;init SFBool solid true;"
 "io SFNode texCoord;init SFInt32 xDimension 0;init SFDouble xSpacing 1.0;io SFFloat yScale 1;"
 "init SFInt32 zDimension 0;init SFDouble zSpacing 1.0;"},
{"GeoLOD", "Geospatial", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;init SFVec3d center 0 0 0;init MFString child1Url;"
 "init MFString child2Url;init MFString child3Url;init MFString child4Url;out MFNode children;"
 "init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";out SFInt32 level_changed;"
 "init SFFloat:length range 10;init MFNode rootNode;init MFString rootUrl;"
 "io SFBool visible|render true;"},
{"GeoLocation", "Geospatial", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFVec3d geoCoords 0 0 0;"
 "init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"GeoMetadata", "Geospatial", "children",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io MFNode data;"
 "io SFString description;io SFBool load true;io MFString summary;io MFString url;"},
{"GeoOrigin", "Geospatial", "geoOrigin",
 "io SFVec3d geoCoords 0 0 0;init MFString geoSystem \"GD\" \"WE\";init SFBool rotateYUp false;"},
{"GeoPositionInterpolator", "Geospatial", "children",
 "init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";out SFVec3d geovalue_changed;"
 "io MFFloat key;io MFVec3d keyValue;in SFFloat set_fraction;out SFVec3f value_changed;"},
{"GeoProximitySensor", "Geospatial", "children",
 "io SFVec3d center 0 0 0;out SFVec3f:length centerOfRotation_changed;io SFString description;"
 "io SFBool enabled true;out SFTime enterTime;out SFTime exitTime;io SFVec3d geoCenter 0 0 0;"
 "out SFVec3d geoCoord_changed;init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";"
 "out SFBool isActive;out SFRotation orientation_changed;out SFVec3f:length position_changed;"
 "io SFVec3f:length size 0 0 0;"},
{"GeoTouchSensor", "Geospatial", "children",
 "io SFString description;io SFBool enabled true;init SFNode geoOrigin;"
 "init MFString geoSystem \"GD\" \"WE\";out SFVec3d hitGeoCoord_changed;"
 "out SFVec3f hitNormal_changed;out SFVec3f:length hitPoint_changed;"
 "out SFVec2f hitTexCoord_changed;out SFBool isActive;out SFBool isOver;out SFTime touchTime;"},
{"GeoTransform", "Geospatial", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFVec3d geoCenter 0 0 0;"
 "init SFNode geoOrigin;init MFString geoSystem \"GD\" \"WE\";in MFNode removeChildren;"
 "io SFRotation rotation 0 0 1 0;io SFVec3f scale 1 1 1;io SFRotation scaleOrientation 0 0 1 0;"
 "io SFVec3f:length translation 0 0 0;io SFBool visible|render true;"},
{"GeoViewpoint", "Geospatial", "children",
 "out SFTime bindTime;io SFVec3d centerOfRotation 0 0 0;io SFString description;"
 "io SFFloat:length farDistance -1;io SFFloat:angle fieldOfView 0.7854;init SFNode geoOrigin;"
 "init MFString geoSystem \"GD\" \"WE\";out SFBool isBound;io SFBool jump true;"
 "io SFNode navigationInfo;io SFFloat:length nearDistance -1;io SFRotation orientation 0 0 1 0;"
 "io SFVec3d position 0 0 100000;io SFBool retainUserOffsets false;in SFBool set_bind;"
 "init SFFloat speedFactor 1.0;io SFBool viewAll false;"},
{"Group", "Grouping", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"HAnimDisplacer", "HAnim", "displacers",
 "io MFInt32 coordIndex;io SFString description;io MFVec3f:length displacements;"
 "io SFString name;io SFFloat weight 0.0;"},
{"HAnimHumanoid", "HAnim", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;io SFString description;"
 "io MFString info;io MFVec3f:length jointBindingPositions;io MFRotation jointBindingRotations;"
 "io MFVec3f jointBindingScales;io MFNode joints;io SFInt32 loa -1;io MFNode motions;"
 "io MFBool motionsEnabled;io SFString name;io SFRotation rotation 0 0 1 0;"
 "io SFVec3f scale 1 1 1;io SFRotation scaleOrientation 0 0 1 0;io MFNode segments;"
 "io MFNode sites;io SFString skeletalConfiguration BASIC;io MFNode skeleton|humanoidBody;"
 "io MFNode skin;io SFNode skinBindingCoords;io SFNode skinBindingNormals;io SFNode skinCoord;"
 "io SFNode skinNormal;io SFVec3f:length translation 0 0 0;io SFString version 2.0;"
 "io MFNode viewpoints;io SFBool visible|render true;"},
{"HAnimJoint", "HAnim", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;io MFNode children;"
 "io SFString description;io MFNode displacers;io SFRotation limitOrientation 0 0 1 0;"
 "io MFFloat:angle llimit 0 0 0;io SFString name;in MFNode removeChildren;"
 "io SFRotation rotation 0 0 1 0;io SFVec3f scale 1 1 1;io SFRotation scaleOrientation 0 0 1 0;"
 "io MFInt32 skinCoordIndex;io MFFloat skinCoordWeight;io MFFloat stiffness 0 0 0;"
 "io SFVec3f:length translation 0 0 0;io MFFloat:angle ulimit 0 0 0;"
 "io SFBool visible|render true;"},
{"HAnimMotion", "HAnim", "motions",
 "io SFString channels;io MFBool channelsEnabled;out SFTime cycleTime;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;io SFInt32 endFrame 0;out SFInt32 frameCount;"
 "io SFTime frameDuration 0.1;io SFInt32 frameIncrement 1;io SFInt32 frameIndex 0;"
 "io SFString joints;io SFInt32 loa -1;io SFBool loop false;io SFString name;in SFBool next;"
 "in SFBool previous;io SFInt32 startFrame 0;io MFFloat values;"},
{"HAnimSegment", "HAnim", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length centerOfMass 0 0 0;io MFNode children;"
 "io SFNode coord;io SFString description;io MFNode displacers;io SFFloat mass 0;"
 "io MFFloat momentsOfInertia 0 0 0 0 0 0 0 0 0;io SFString name;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"HAnimSite", "HAnim", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;io MFNode children;"
 "io SFString description;io SFString name;in MFNode removeChildren;"
 "io SFRotation rotation 0 0 1 0;io SFVec3f scale 1 1 1;io SFRotation scaleOrientation 0 0 1 0;"
 "io SFVec3f:length translation 0 0 0;io SFBool visible|render true;"},
{"ImageCubeMapTexture", "CubeMapTexturing", "texture",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "io SFBool load true;init SFNode textureProperties;io MFString url;"},
{"ImageTexture", "Texturing", "texture",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "io SFBool load true;init SFBool repeatS true;init SFBool repeatT true;"
 "init SFNode textureProperties;io MFString url;"},
{"ImageTexture3D", "Texturing3D", "texture",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "io SFBool load true;init SFBool repeatR false;init SFBool repeatS false;"
 "init SFBool repeatT false;init SFNode textureProperties;io MFString url;"},
{"IndexedFaceSet", "Geometry3D", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init MFInt32 colorIndex;"
 "init SFBool colorPerVertex true;init SFBool convex true;io SFNode coord;"
 "init MFInt32 coordIndex;init SFFloat:angle creaseAngle 0;io SFNode fogCoord;io SFNode normal;"
 "init MFInt32 normalIndex;init SFBool normalPerVertex true;in MFInt32 set_colorIndex;"
 "in MFInt32 set_coordIndex;in MFInt32 set_normalIndex;in MFInt32 set_texCoordIndex;"
 "init SFBool solid true;io SFNode texCoord;init MFInt32 texCoordIndex;"},
{"IndexedLineSet", "Rendering", "geometry",
 "io MFNode attrib;io SFNode color;init MFInt32 colorIndex;init SFBool colorPerVertex true;"
 "io SFNode coord;init MFInt32 coordIndex;io SFNode fogCoord;io SFNode normal;"
 "in MFInt32 set_colorIndex;in MFInt32 set_coordIndex;"},
{"IndexedQuadSet", "CADGeometry", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;init MFInt32 index;io SFNode normal;"
 "init SFBool normalPerVertex true;in MFInt32 set_index;init SFBool solid true;"
 "io SFNode texCoord;"},
{"IndexedTriangleFanSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;init MFInt32 index;io SFNode normal;"
 "init SFBool normalPerVertex true;in MFInt32 set_index;init SFBool solid true;"
 "io SFNode texCoord;"},
{"IndexedTriangleSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;init MFInt32 index;io SFNode normal;"
 "init SFBool normalPerVertex true;in MFInt32 set_index;init SFBool solid true;"
 "io SFNode texCoord;"},
{"IndexedTriangleStripSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;init MFInt32 index;io SFNode normal;"
 "init SFBool normalPerVertex true;in MFInt32 set_index;init SFBool solid true;"
 "io SFNode texCoord;"},
{"Inline", "Networking", "children",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;"
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFString description;io SFBool global false;"
 "io SFBool load true;io MFString url;io SFBool visible|render true;"},
{"IntegerSequencer", "EventUtilities", "children",
 "io MFFloat key;io MFInt32 keyValue;in SFBool next;in SFBool previous;in SFFloat set_fraction;"
 "out SFInt32 value_changed;"},
{"IntegerTrigger", "EventUtilities", "children",
 "io SFInt32 integerKey -1;in SFBool set_boolean;out SFInt32 triggerValue;"},
{"IsoSurfaceVolumeData", "VolumeRendering", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFFloat contourStepSize 0;"
 "io SFVec3f:length dimensions 1 1 1;io SFNode gradients;io MFNode renderStyle;"
 "io SFFloat surfaceTolerance 0;io MFFloat surfaceValues;io SFBool visible|render true;"
 "io SFNode voxels;"},
{"KeySensor", "KeyDeviceSensor", "children",
 "out SFInt32 actionKeyPress;out SFInt32 actionKeyRelease;out SFBool altKey;"
 "out SFBool controlKey;io SFString description;io SFBool enabled true;out SFBool isActive;"
 "out SFString keyPress;out SFString keyRelease;out SFBool shiftKey;"},
{"LOD", "Navigation", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;init SFVec3f:length center 0 0 0;io MFNode children|level;"
 "init SFBool forceTransitions false;out SFInt32 level_changed;init MFFloat:length range;"
 "in MFNode removeChildren;io SFBool visible|render true;"},
{"Layer", "Layering", "layers",
 "in MFNode addChildren;io MFNode children;io MFString objectType \"ALL\";"
 "io SFBool pickable true;in MFNode removeChildren;io SFNode viewport;"
 "io SFBool visible|render true;"},
{"LayerSet", "Layering", "children",
 "io SFInt32 activeLayer 0;io MFNode layers;io MFInt32 order 0;"},
{"Layout", "Layout", "layout",
 "io MFString align \"CENTER\" \"CENTER\";io MFFloat offset 0 0;"
 "io MFString offsetUnits \"WORLD\" \"WORLD\";io MFString scaleMode \"NONE\" \"NONE\";"
 "io MFFloat size 1 1;io MFString sizeUnits \"WORLD\" \"WORLD\";"},
{"LayoutGroup", "Layout", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFNode layout;in MFNode removeChildren;"
 "io SFNode viewport;io SFBool visible|render true;"},
{"LayoutLayer", "Layout", "layers",
 "in MFNode addChildren;io MFNode children;io SFNode layout;io MFString objectType \"ALL\";"
 "io SFBool pickable true;in MFNode removeChildren;io SFNode viewport;"
 "io SFBool visible|render true;"},
{"LinePickSensor", "Picking", "children",
 "io SFString description;io SFBool enabled true;init SFString intersectionType BOUNDS;"
 "out SFBool isActive;io SFString matchCriterion MATCH_ANY;io MFString objectType \"ALL\";"
 "out MFNode pickedGeometry;out MFVec3f pickedNormal;out MFVec3f:length pickedPoint;"
 "out MFVec3f pickedTextureCoordinate;io SFNode pickingGeometry;io MFNode pickTarget;"
 "init SFString sortOrder CLOSEST;"},
{"LineProperties", "Shape", "lineProperties",
 "io SFBool applied true;io SFInt32 linetype 1;io SFFloat linewidthScaleFactor 0;"},
{"LineSet", "Rendering", "geometry",
 "io MFNode attrib;io SFNode color;io SFNode coord;io SFNode fogCoord;io SFNode normal;"
 "io MFInt32 vertexCount;"},
{"ListenerPointSource", "Sound", "children",
 "io SFString description;io SFBool dopplerEnabled false;out SFTime elapsedTime;"
 "io SFBool enabled true;io SFFloat gain 1;io SFFloat:length interauralDistance 0;"
 "out SFBool isActive;out SFBool isPaused;io SFRotation orientation 0 0 1 0;"
 "io SFTime pauseTime 0;io SFVec3f:length position 0 0 0;io SFTime resumeTime 0;"
 "io SFTime startTime 0;io SFTime stopTime 0;io SFBool trackCurrentView false;"},
{"LoadSensor", "Networking", "children",
 "io MFNode children|watchList;io SFString description;io SFBool enabled true;"
 "out SFBool isActive;out SFBool isLoaded;out SFTime loadTime;out SFFloat progress;"
 "io SFTime timeOut 0;"},
{"LocalFog", "EnvironmentalEffects", "children",
 "io SFColor color 1 1 1;io SFBool enabled true;io SFString fogType LINEAR;"
 "io SFFloat:length visibilityRange 0;"},
{"Material", "Shape", "material",
 "io SFFloat ambientIntensity 0.2;io SFNode ambientTexture;io SFString ambientTextureMapping;"
 "io SFColor diffuseColor 0.8 0.8 0.8;io SFNode diffuseTexture;"
 "io SFString diffuseTextureMapping;io SFColor emissiveColor 0 0 0;io SFNode emissiveTexture;"
 "io SFString emissiveTextureMapping;io SFFloat normalScale 1;io SFNode normalTexture;"
 "io SFString normalTextureMapping;io SFFloat occlusionStrength 1;io SFNode occlusionTexture;"
 "io SFString occlusionTextureMapping;io SFFloat shininess 0.2;io SFNode shininessTexture;"
 "io SFString shininessTextureMapping;io SFColor specularColor 0 0 0;io SFNode specularTexture;"
 "io SFString specularTextureMapping;io SFFloat transparency 0;"},
{"Matrix3VertexAttribute", "Shaders", "attrib",
 "init SFString name;io MFMatrix3f value;"},
{"Matrix4VertexAttribute", "Shaders", "attrib",
 "init SFString name;io MFMatrix4f value;"},
{"MetadataBoolean", "Core", "value",
 "io SFString name;io SFString reference;io MFBool value;"},
{"MetadataDouble", "Core", "value",
 "io SFString name;io SFString reference;io MFDouble value;"},
{"MetadataFloat", "Core", "value",
 "io SFString name;io SFString reference;io MFFloat value;"},
{"MetadataInteger", "Core", "value",
 "io SFString name;io SFString reference;io MFInt32 value;"},
{"MetadataSet", "Core", "value",
 "io SFString name;io SFString reference;io MFNode value;"},
{"MetadataString", "Core", "value",
 "io SFString name;io SFString reference;io MFString value;"},
{"MicrophoneSource", "Sound", "children",
 "io SFString description;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFString mediaDeviceID;io SFTime pauseTime 0;"
 "io SFTime resumeTime 0;io SFTime startTime 0;io SFTime stopTime 0;"},
{"MotorJoint", "RigidBodyPhysics", "joints",
 "init SFBool autoCalc false;io SFFloat:angle axis1Angle 0;io SFFloat axis1Torque 0;"
 "io SFFloat:angle axis2Angle 0;io SFFloat axis2Torque 0;io SFFloat:angle axis3Angle 0;"
 "io SFFloat axis3Torque 0;io SFNode body1;io SFNode body2;io SFInt32 enabledAxes 1;"
 "io MFString forceOutput \"NONE\";out SFFloat:angle motor1Angle;"
 "out SFFloat:angle motor1AngleRate;io SFVec3f motor1Axis 1 0 0;out SFFloat:angle motor2Angle;"
 "out SFFloat:angle motor2AngleRate;io SFVec3f motor2Axis 0 1 0;out SFFloat:angle motor3Angle;"
 "out SFFloat:angle motor3AngleRate;io SFVec3f motor3Axis 0 0 1;io SFFloat stop1Bounce 0;"
 "io SFFloat stop1ErrorCorrection 0.8;io SFFloat stop2Bounce 0;"
 "io SFFloat stop2ErrorCorrection 0.8;io SFFloat stop3Bounce 0;"
 "io SFFloat stop3ErrorCorrection 0.8;"},
{"MovieTexture", "Texturing", "texture",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "out SFTime duration_changed;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFBool load true;io SFBool loop false;"
 "io SFTime pauseTime 0;io SFFloat pitch 1.0;init SFBool repeatS true;init SFBool repeatT true;"
 "io SFTime resumeTime 0;io SFFloat speed 1.0;io SFTime startTime 0;io SFTime stopTime 0;"
 "init SFNode textureProperties;io MFString url;"},
{"MultiTexture", "Texturing", "texture",
 "io SFFloat alpha 1;io SFColor color 1 1 1;io SFString description;io MFString function;"
 "io MFString mode;io MFString source;io MFNode texture;"},
{"MultiTextureCoordinate", "Texturing", "texCoord",
 "io MFNode texCoord;"},
{"MultiTextureTransform", "Texturing", "textureTransform",
 "io MFNode textureTransform;"},
{"NavigationInfo", "Navigation", "children",
 "io MFFloat:length avatarSize 0.25 1.6 0.75;out SFTime bindTime;io SFBool headlight true;"
 "out SFBool isBound;in SFBool set_bind;io SFFloat:length speed 1;out SFBool transitionComplete;"
 "io SFTime transitionTime 1.0;io MFString transitionType \"LINEAR\";"
 "io MFString type \"EXAMINE\" \"ANY\";io SFFloat:length visibilityLimit 0;"},
{"Normal", "Rendering", "normal",
 "io MFVec3f vector;"},
{"NormalInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFVec3f keyValue;in SFFloat set_fraction;out MFVec3f value_changed;"},
{"NurbsCurve", "NURBS", "geometry",
 "init SFBool closed false;io SFNode controlPoint;init MFDouble knot;init SFInt32 order 3;"
 "io SFInt32 tessellation 0;io MFDouble weight;"},
{"NurbsCurve2D", "NURBS", "children",
 "init SFBool closed false;io MFVec2d controlPoint;init MFDouble knot;init SFInt32 order 3;"
 "io SFInt32 tessellation 0;io MFDouble weight;"},
{"NurbsOrientationInterpolator", "NURBS", "children",
 "io SFNode controlPoint;io MFDouble knot;io SFInt32 order 3;in SFFloat set_fraction;"
 "out SFRotation value_changed;io MFDouble weight;"},
{"NurbsPatchSurface", "NURBS", "geometry",
 "io SFNode controlPoint;init SFBool solid true;io SFNode texCoord;init SFBool uClosed false;"
 "init SFInt32 uDimension 0;init MFDouble uKnot;init SFInt32 uOrder 3;"
 "io SFInt32 uTessellation 0;init SFBool vClosed false;init SFInt32 vDimension 0;"
 "init MFDouble vKnot;init SFInt32 vOrder 3;io SFInt32 vTessellation 0;io MFDouble weight;"},
{"NurbsPositionInterpolator", "NURBS", "children",
 "io SFNode controlPoint;io MFDouble knot;io SFInt32 order 3;in SFFloat set_fraction;"
 "out SFVec3f value_changed;io MFDouble weight;"},
{"NurbsSet", "NURBS", "children",
 "in MFNode addGeometry;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode geometry;in MFNode removeGeometry;"
 "io SFFloat tessellationScale 1.0;io SFBool visible|render true;"},
{"NurbsSurfaceInterpolator", "NURBS", "children",
 "io SFNode controlPoint;out SFVec3f normal_changed;out SFVec3f:length position_changed;"
 "in SFVec2f set_fraction;init SFInt32 uDimension 0;init MFDouble uKnot;init SFInt32 uOrder 3;"
 "init SFInt32 vDimension 0;init MFDouble vKnot;init SFInt32 vOrder 3;io MFDouble weight;"},
{"NurbsSweptSurface", "NURBS", "geometry",
 "init SFBool ccw true;io SFNode crossSectionCurve;init SFBool solid true;"
 "io SFNode trajectoryCurve;"},
{"NurbsSwungSurface", "NURBS", "geometry",
 "init SFBool ccw true;io SFNode profileCurve;init SFBool solid true;io SFNode trajectoryCurve;"},
{"NurbsTextureCoordinate", "NURBS", "texCoord",
 "io MFVec2f controlPoint;init SFInt32 uDimension 0;init MFDouble uKnot;init SFInt32 uOrder 3;"
 "init SFInt32 vDimension 0;init MFDouble vKnot;init SFInt32 vOrder 3;io MFDouble weight;"},
{"NurbsTrimmedSurface", "NURBS", "geometry",
 "in MFNode addTrimmingContour;io SFNode controlPoint;in MFNode removeTrimmingContour;"
 "init SFBool solid true;io SFNode texCoord;io MFNode trimmingContour;init SFBool uClosed false;"
 "init SFInt32 uDimension 0;init MFDouble uKnot;init SFInt32 uOrder 3;"
 "io SFInt32 uTessellation 0;init SFBool vClosed false;init SFInt32 vDimension 0;"
 "init MFDouble vKnot;init SFInt32 vOrder 3;io SFInt32 vTessellation 0;io MFDouble weight;"},
{"OpacityMapVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io SFNode transferFunction;"},
{"OrientationChaser", "Followers", "children",
 "init SFTime duration 1;init SFRotation initialDestination 0 1 0 0;"
 "init SFRotation initialValue 0 1 0 0;out SFBool isActive;in SFRotation set_destination;"
 "in SFRotation set_value;out SFRotation value_changed;"},
{"OrientationDamper", "Followers", "children",
 "init SFRotation initialDestination 0 1 0 0;init SFRotation initialValue 0 1 0 0;"
 "out SFBool isActive;init SFInt32 order 3;in SFRotation set_destination;"
 "in SFRotation set_value;io SFTime tau 0.3;io SFFloat tolerance -1;"
 "out SFRotation value_changed;"},
{"OrientationInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFRotation keyValue;in SFFloat set_fraction;out SFRotation value_changed;"},
{"OrthoViewpoint", "Navigation", "children",
 "out SFTime bindTime;io SFVec3f:length centerOfRotation 0 0 0;io SFString description;"
 "io SFFloat:length farDistance -1;io MFFloat:length fieldOfView -1 -1 1 1;out SFBool isBound;"
 "io SFBool jump true;io SFNode navigationInfo;io SFFloat:length nearDistance -1;"
 "io SFRotation orientation 0 0 1 0;io SFVec3f:length position 0 0 10;"
 "io SFBool retainUserOffsets false;in SFBool set_bind;io SFBool viewAll false;"},
{"OscillatorSource", "Sound", "children",
 "io SFString description;io SFFloat detune 0;out SFTime elapsedTime;io SFBool enabled true;"
 "io SFFloat frequency 440;io SFFloat gain 1;out SFBool isActive;out SFBool isPaused;"
 "io SFTime pauseTime 0;io SFNode periodicWave;io SFTime resumeTime 0;io SFTime startTime 0;"
 "io SFTime stopTime 0;"},
{"PackagedShader", "Shaders", "shaders",
 "in SFBool activate;io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;"
 "io SFString description;out SFBool isSelected;out SFBool isValid;init SFString language;"
 "io SFBool load true;io MFString url;"},
{"ParticleSystem", "ParticleSystems", "children",
 "io SFNode appearance;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFBool castShadow true;init SFNode color|colorRamp;"
 "init MFFloat colorKey;io SFBool createParticles true;init SFNode emitter;"
 "io SFBool enabled true;io SFNode geometry;init SFString geometryType QUAD;out SFBool isActive;"
 "io SFFloat lifetimeVariation 0.25;io SFInt32 maxParticles 200;io SFFloat particleLifetime 5;"
 "io SFVec2f:length particleSize 0.02 0.02;init MFNode physics;"
 "init SFNode texCoord|texCoordRamp;init MFFloat texCoordKey;io SFBool visible|render true;"},
{"PeriodicWave", "Sound", "periodicWave",
 "io SFString description;io SFBool enabled true;io MFFloat optionsImag;io MFFloat optionsReal;"
 "io SFString type SQUARE;"},
{"PhysicalMaterial", "Shape", "material",
 "io SFColor baseColor 1 1 1;io SFNode baseTexture;io SFString baseTextureMapping;"
 "io SFColor emissiveColor 0 0 0;io SFNode emissiveTexture;io SFString emissiveTextureMapping;"
 "io SFFloat metallic 1;io SFNode metallicRoughnessTexture;"
 "io SFString metallicRoughnessTextureMapping;io SFFloat normalScale 1;io SFNode normalTexture;"
 "io SFString normalTextureMapping;io SFFloat occlusionStrength 1;io SFNode occlusionTexture;"
 "io SFString occlusionTextureMapping;io SFFloat roughness 1;io SFFloat transparency 0;"},
{"PickableGroup", "Picking", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io SFString description;"
 "io MFString objectType \"ALL\";io SFBool pickable true;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"PixelTexture", "Texturing", "texture",
 "io SFString description;io SFImage image 0 0 0;init SFBool repeatS true;"
 "init SFBool repeatT true;init SFNode textureProperties;"},
{"PixelTexture3D", "Texturing3D", "texture",
 "io SFString description;io MFInt32 image 0 0 0 0;init SFBool repeatR false;"
 "init SFBool repeatS false;init SFBool repeatT false;init SFNode textureProperties;"},
{"PlaneSensor", "PointingDeviceSensor", "children",
 "io SFBool autoOffset true;io SFRotation axisRotation 0 0 1 0;io SFString description;"
 "io SFBool enabled true;out SFBool isActive;out SFBool isOver;"
 "io SFVec2f:length maxPosition -1 -1;io SFVec2f:length minPosition 0 0;"
 "io SFVec3f:length offset 0 0 0;out SFVec3f:length trackPoint_changed;"
 "out SFVec3f:length translation_changed;"},
{"PointEmitter", "ParticleSystems", "emitter",
 "io SFVec3f direction 0 1 0;io SFFloat mass 0;io SFBool on true;"
 "io SFVec3f:length position 0 0 0;io SFFloat:length speed 0;io SFFloat surfaceArea 0;"
 "io SFFloat variation 0.25;"},
{"PointLight", "Lighting", "children",
 "io SFFloat ambientIntensity 0;io SFVec3f attenuation 1 0 0;io SFColor color 1 1 1;"
 "io SFBool global true;io SFFloat intensity 1;io SFVec3f:length location 0 0 0;"
 "io SFBool on true;io SFFloat:length radius 100;io SFFloat shadowIntensity 1;"
 "io SFBool shadows false;"},
{"PointPickSensor", "Picking", "children",
 "io SFString description;io SFBool enabled true;init SFString intersectionType BOUNDS;"
 "out SFBool isActive;io SFString matchCriterion MATCH_ANY;io MFString objectType \"ALL\";"
 "out MFNode pickedGeometry;out MFVec3f:length pickedPoint;io SFNode pickingGeometry;"
 "io MFNode pickTarget;init SFString sortOrder CLOSEST;"},
{"PointProperties", "Shape", "pointProperties",
 "io SFVec3f attenuation 1 0 0;io SFFloat pointSizeMaxValue 1;io SFFloat pointSizeMinValue 1;"
 "io SFFloat pointSizeScaleFactor 1;"},
{"PointSet", "Rendering", "geometry",
 "io MFNode attrib;io SFNode color;io SFNode coord;io SFNode fogCoord;io SFNode normal;"},
{"Polyline2D", "Geometry2D", "geometry",
 "init MFVec2f:length lineSegments;"},
{"PolylineEmitter", "ParticleSystems", "emitter",
 "io SFNode coord;init MFInt32 coordIndex -1;io SFVec3f direction 0 1 0;io SFFloat mass 0;"
 "io SFBool on true;in MFInt32 set_coordIndex;io SFFloat:length speed 0;"
 "io SFFloat surfaceArea 0;io SFFloat variation 0.25;"},
{"Polypoint2D", "Geometry2D", "geometry",
 "io MFVec2f:length point;"},
{"PositionChaser", "Followers", "children",
 "init SFTime duration 1;init SFVec3f:length initialDestination 0 0 0;"
 "init SFVec3f:length initialValue 0 0 0;out SFBool isActive;in SFVec3f:length set_destination;"
 "in SFVec3f:length set_value;out SFVec3f:length value_changed;"},
{"PositionChaser2D", "Followers", "children",
 "init SFTime duration 1;init SFVec2f:length initialDestination 0 0;"
 "init SFVec2f:length initialValue 0 0;out SFBool isActive;in SFVec2f:length set_destination;"
 "in SFVec2f:length set_value;out SFVec2f:length value_changed;"},
{"PositionDamper", "Followers", "children",
 "init SFVec3f:length initialDestination 0 0 0;init SFVec3f:length initialValue 0 0 0;"
 "out SFBool isActive;init SFInt32 order 3;in SFVec3f:length set_destination;"
 "in SFVec3f:length set_value;io SFTime tau 0.3;io SFFloat tolerance -1;"
 "out SFVec3f:length value_changed;"},
{"PositionDamper2D", "Followers", "children",
 "init SFVec2f:length initialDestination 0 0;init SFVec2f:length initialValue 0 0;"
 "out SFBool isActive;init SFInt32 order 3;in SFVec2f:length set_destination;"
 "in SFVec2f:length set_value;io SFTime tau 0.3;io SFFloat tolerance -1;"
 "out SFVec2f:length value_changed;"},
{"PositionInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFVec3f keyValue;in SFFloat set_fraction;out SFVec3f value_changed;"},
{"PositionInterpolator2D", "Interpolation", "children",
 "io MFFloat key;io MFVec2f keyValue;in SFFloat set_fraction;out SFVec2f value_changed;"},
{"PrimitivePickSensor", "Picking", "children",
 "io SFString description;io SFBool enabled true;init SFString intersectionType BOUNDS;"
 "out SFBool isActive;io SFString matchCriterion MATCH_ANY;io MFString objectType \"ALL\";"
 "out MFNode pickedGeometry;io SFNode pickingGeometry;io MFNode pickTarget;"
 "init SFString sortOrder CLOSEST;"},
{"ProgramShader", "Shaders", "shaders",
 "in SFBool activate;out SFBool isSelected;out SFBool isValid;init SFString language;"
 "io MFNode programs;"},
{"ProjectionVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io SFFloat intensityThreshold 0;io SFString type MAX;"},
{"ProximitySensor", "EnvironmentalSensor", "children",
 "io SFVec3f:length center 0 0 0;out SFVec3f:length centerOfRotation_changed;"
 "io SFString description;io SFBool enabled true;out SFTime enterTime;out SFTime exitTime;"
 "out SFBool isActive;out SFRotation orientation_changed;out SFVec3f:length position_changed;"
 "io SFVec3f:length size 0 0 0;"},
{"QuadSet", "CADGeometry", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;io SFNode normal;init SFBool normalPerVertex true;"
 "init SFBool solid true;io SFNode texCoord;"},
{"ReceiverPdu", "DIS", "children",
 "io SFString address localhost;io SFInt32 applicationID 0;init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;io SFString description;"
 "io SFBool enabled true;io SFInt32 entityID 0;io SFVec3d geoCoords 0 0 0;"
 "init MFString geoSystem \"GD\" \"WE\";out SFBool isActive;out SFBool isNetworkReader;"
 "out SFBool isNetworkWriter;out SFBool isRtpHeaderHeard;out SFBool isStandAlone;"
 "io SFString multicastRelayHost;io SFInt32 multicastRelayPort 0;"
 "io SFString networkMode standAlone;io SFInt32 port 0;io SFInt32 radioID 0;"
 "io SFTime readInterval 0.1;io SFFloat receivedPower 0.0;io SFInt32 receiverState 0;"
 "io SFBool rtpHeaderExpected false;io SFInt32 siteID 0;out SFTime timestamp;"
 "io SFInt32 transmitterApplicationID 0;io SFInt32 transmitterEntityID 0;"
 "io SFInt32 transmitterRadioID 0;io SFInt32 transmitterSiteID 0;io SFBool visible|render true;"
 "io SFInt32 whichGeometry 1;io SFTime writeInterval 1.0;"},
{"Rectangle2D", "Geometry2D", "geometry",
 "init SFVec2f:length size 2 2;init SFBool solid false;"},
{"RigidBody", "RigidBodyPhysics", "bodies",
 "io SFFloat angularDampingFactor 0.001;io SFVec3f:angle angularVelocity 0 0 0;"
 "io SFBool autoDamp false;io SFBool autoDisable false;init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;"
 "io SFVec3f:length centerOfMass 0 0 0;io SFFloat:angle disableAngularSpeed 0;"
 "io SFFloat:length disableLinearSpeed 0;io SFTime disableTime 0;io SFBool enabled true;"
 "io SFVec3f finiteRotationAxis 0 1 0;io SFBool fixed false;io MFVec3f forces;"
 "io MFNode geometry;io SFMatrix3f inertia 1 0 0 0 1 0 0 0 1;"
 "io SFFloat linearDampingFactor 0.001;io SFVec3f:length linearVelocity 0 0 0;io SFFloat mass 1;"
 "io SFNode massDensityModel;io SFRotation orientation 0 0 1 0;io SFVec3f:length position 0 0 0;"
 "io MFVec3f torques;io SFBool useFiniteRotation false;io SFBool useGlobalGravity true;"
 "io SFBool visible|render true;"},
{"RigidBodyCollection", "RigidBodyPhysics", "children",
 "io SFBool autoDisable false;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode bodies;init SFNode collider;"
 "io SFFloat constantForceMix 0.0001;io SFFloat:length contactSurfaceThickness 0;"
 "io SFFloat:angle disableAngularSpeed 0;io SFFloat:length disableLinearSpeed 0;"
 "io SFTime disableTime 0;io SFBool enabled true;io SFFloat errorCorrection 0.8;"
 "io SFVec3f:length gravity 0 -9.8 0;io SFInt32 iterations 10;io MFNode joints;"
 "io SFFloat:length maxCorrectionSpeed -1;io SFBool preferAccuracy false;in MFNode set_contacts;"
 "io SFBool visible|render true;"},
{"ScalarChaser", "Followers", "children",
 "init SFTime duration 1;init SFFloat initialDestination 0;init SFFloat initialValue 0;"
 "out SFBool isActive;in SFFloat set_destination;in SFFloat set_value;out SFFloat value_changed;"},
{"ScalarDamper", "Followers", "children",
 "init SFFloat initialDestination 0;init SFFloat initialValue 0;out SFBool isActive;"
 "init SFInt32 order 3;in SFFloat set_destination;in SFFloat set_value;io SFTime tau 0.3;"
 "io SFFloat tolerance -1;out SFFloat value_changed;"},
{"ScalarInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFFloat keyValue;in SFFloat set_fraction;out SFFloat value_changed;"},
{"ScreenFontStyle", "Layout", "fontStyle",
 "io MFString family \"SERIF\";io SFBool horizontal true;io MFString justify \"BEGIN\";"
 "io SFString language;io SFBool leftToRight true;io SFFloat pointSize 12.0;"
 "io SFFloat spacing 1.0;io SFString style PLAIN;io SFBool topToBottom true;"},
{"ScreenGroup", "Layout", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;in MFNode removeChildren;"
 "io SFBool visible|render true;"},
{"Script", "Scripting", "children",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "init SFBool directOutput false;io SFBool load true;init SFBool mustEvaluate false;"
 "io SFString sourceCode;io MFString url;"},
{"SegmentedVolumeData", "VolumeRendering", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length dimensions 1 1 1;io MFNode renderStyle;"
 "io MFBool segmentEnabled;io SFNode segmentIdentifiers;io SFBool visible|render true;"
 "io SFNode voxels;"},
{"ShadedVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io SFBool lighting false;io SFNode material;"
 "init SFString phaseFunction Henyey-Greenstein;io SFBool shadows false;"
 "io SFNode surfaceNormals;"},
{"ShaderPart", "Shaders", "parts",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "io SFBool load true;io SFString sourceCode;init SFString type VERTEX;io MFString url;"},
{"ShaderProgram", "Shaders", "programs",
 "io SFTime autoRefresh 0;io SFTime autoRefreshTimeLimit 3600;io SFString description;"
 "io SFBool load true;io SFString sourceCode;init SFString type VERTEX;io MFString url;"},
{"Shape", "Shape", "children",
 "io SFNode appearance;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFBool castShadow true;io SFNode geometry;"
 "io SFBool visible|render true;"},
{"SignalPdu", "DIS", "children",
 "io SFString address localhost;io SFInt32 applicationID 0;init SFVec3f:length bboxCenter 0 0 0;"
 "io SFBool bboxDisplay false;init SFVec3f bboxSize -1 -1 -1;io MFInt32 data;"
 "io SFInt32 dataLength 0;io SFString description;io SFBool enabled true;"
 "io SFInt32 encodingScheme 0;io SFInt32 entityID 0;io SFVec3d geoCoords 0 0 0;"
 "init MFString geoSystem \"GD\" \"WE\";out SFBool isActive;out SFBool isNetworkReader;"
 "out SFBool isNetworkWriter;out SFBool isRtpHeaderHeard;out SFBool isStandAlone;"
 "io SFString multicastRelayHost;io SFInt32 multicastRelayPort 0;"
 "io SFString networkMode standAlone;io SFInt32 port 0;io SFInt32 radioID 0;"
 "io SFTime readInterval 0.1;io SFBool rtpHeaderExpected false;io SFInt32 sampleRate 0;"
 "io SFInt32 samples 0;io SFInt32 siteID 0;io SFInt32 tdlType 0;out SFTime timestamp;"
 "io SFBool visible|render true;io SFInt32 whichGeometry 1;io SFTime writeInterval 1.0;"},
{"SilhouetteEnhancementVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFBool enabled true;io SFFloat silhouetteBoundaryOpacity 0;"
 "io SFFloat silhouetteRetainedOpacity 1;io SFFloat silhouetteSharpness 0.5;"
 "io SFNode surfaceNormals;"},
{"SingleAxisHingeJoint", "RigidBodyPhysics", "joints",
 "io SFVec3f:length anchorPoint 0 0 0;out SFFloat:angle angle;out SFFloat:angle angleRate;"
 "io SFVec3f axis 0 1 0;io SFNode body1;out SFVec3f:length body1AnchorPoint;io SFNode body2;"
 "out SFVec3f:length body2AnchorPoint;io MFString forceOutput \"NONE\";"
 "io SFFloat:angle maxAngle 3.141592653;io SFFloat:angle minAngle -3.141592653;"
 "io SFFloat stopBounce 0;io SFFloat stopErrorCorrection 0.8;"},
{"SliderJoint", "RigidBodyPhysics", "joints",
 "io SFVec3f axis 0 1 0;io SFNode body1;io SFNode body2;io MFString forceOutput \"NONE\";"
 "io SFFloat:length maxSeparation 1;io SFFloat:length minSeparation 0;"
 "out SFFloat:length separation;out SFFloat:length separationRate;io SFFloat sliderForce 0;"
 "io SFFloat stopBounce 0;io SFFloat stopErrorCorrection 1;"},
{"Sound", "Sound", "children",
 "io SFString description;io SFVec3f direction 0 0 1;io SFBool enabled true;"
 "io SFFloat intensity 1;io SFVec3f:length location 0 0 0;io SFFloat:length maxBack 10;"
 "io SFFloat:length maxFront 10;io SFFloat:length minBack 1;io SFFloat:length minFront 1;"
 "io SFFloat priority 0;io SFNode source;init SFBool spatialize true;"},
{"SpatialSound", "Sound", "children",
 "io MFNode children;io SFFloat:angle coneInnerAngle 6.2832;"
 "io SFFloat:angle coneOuterAngle 6.2832;io SFFloat coneOuterGain 0;io SFString description;"
 "io SFVec3f direction 0 0 1;io SFString distanceModel INVERSE;io SFBool dopplerEnabled false;"
 "io SFBool enabled true;io SFBool enableHRTF false;io SFFloat gain 1;io SFFloat intensity 1;"
 "io SFVec3f:length location 0 0 0;io SFFloat:length maxDistance 10000;io SFFloat priority 0;"
 "io SFFloat:length referenceDistance 1;io SFFloat rolloffFactor 1;init SFBool spatialize true;"},
{"Sphere", "Geometry3D", "geometry",
 "init SFFloat:length radius 1;init SFBool solid true;"},
{"SphereSensor", "PointingDeviceSensor", "children",
 "io SFBool autoOffset true;io SFString description;io SFBool enabled true;out SFBool isActive;"
 "out SFBool isOver;io SFRotation offset 0 1 0 0;out SFRotation rotation_changed;"
 "out SFVec3f:length trackPoint_changed;"},
{"SplinePositionInterpolator", "Interpolation", "children",
 "io SFBool closed false;io MFFloat key;io MFVec3f keyValue;io MFVec3f keyVelocity;"
 "io SFBool normalizeVelocity false;in SFFloat set_fraction;out SFVec3f value_changed;"},
{"SplinePositionInterpolator2D", "Interpolation", "children",
 "io SFBool closed false;io MFFloat key;io MFVec2f keyValue;io MFVec2f keyVelocity;"
 "io SFBool normalizeVelocity false;in SFFloat set_fraction;out SFVec2f value_changed;"},
{"SplineScalarInterpolator", "Interpolation", "children",
 "io SFBool closed false;io MFFloat key;io MFFloat keyValue;io MFFloat keyVelocity;"
 "io SFBool normalizeVelocity false;in SFFloat set_fraction;out SFFloat value_changed;"},
{"SpotLight", "Lighting", "children",
 "io SFFloat ambientIntensity 0;io SFVec3f attenuation 1 0 0;"
 "io SFFloat:angle beamWidth 0.589049;io SFColor color 1 1 1;"
 "io SFFloat:angle cutOffAngle 1.570796;io SFVec3f direction 0 0 -1;io SFBool global true;"
 "io SFFloat intensity 1;io SFVec3f:length location 0 0 0;io SFBool on true;"
 "io SFFloat:length radius 100;io SFFloat shadowIntensity 1;io SFBool shadows false;"},
{"SquadOrientationInterpolator", "Interpolation", "children",
 "io MFFloat key;io MFRotation keyValue;io SFBool normalizeVelocity false;"
 "in SFFloat set_fraction;out SFRotation value_changed;"},
{"StaticGroup", "Grouping", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;init MFNode children;io SFBool visible|render true;"},
{"StreamAudioDestination", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io SFString description;"
 "io SFBool enabled true;io SFFloat gain 1;out SFBool isActive;io SFString mediaDeviceID;"
 "io MFString streamIdentifier;"},
{"StreamAudioSource", "Sound", "children",
 "io SFString channelCountMode MAX;io SFString channelInterpretation SPEAKERS;"
 "io SFString description;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFTime pauseTime 0;io SFTime resumeTime 0;"
 "io SFTime startTime 0;io SFTime stopTime 0;io MFString streamIdentifier;"},
{"StringSensor", "KeyDeviceSensor", "children",
 "io SFBool deletionAllowed true;io SFString description;io SFBool enabled true;"
 "out SFString enteredText;out SFString finalText;out SFBool isActive;"},
{"SurfaceEmitter", "ParticleSystems", "emitter",
 "io SFFloat mass 0;io SFBool on true;io SFFloat:length speed 0;init SFNode surface;"
 "io SFFloat surfaceArea 0;io SFFloat variation 0.25;"},
{"Switch", "Grouping", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children|choice;in MFNode removeChildren;"
 "io SFBool visible|render true;io SFInt32 whichChoice -1;"},
{"TexCoordChaser2D", "Followers", "children",
 "init SFTime duration 1;init MFVec2f initialDestination;init MFVec2f initialValue;"
 "out SFBool isActive;in MFVec2f set_destination;in MFVec2f set_value;out MFVec2f value_changed;"},
{"TexCoordDamper2D", "Followers", "children",
 "init MFVec2f initialDestination;init MFVec2f initialValue;out SFBool isActive;"
 "init SFInt32 order 3;in MFVec2f set_destination;in MFVec2f set_value;io SFTime tau 0.3;"
 "io SFFloat tolerance -1;out MFVec2f value_changed;"},
{"Text", "Text", "geometry",
 "io SFNode fontStyle;io MFFloat:length length;out MFVec2f:length lineBounds;"
 "io SFFloat:length maxExtent 0.0;out SFVec3f:length origin;init SFBool solid false;"
 "io MFString string;out SFVec2f:length textBounds;"},
{"TextureBackground", "EnvironmentalEffects", "children",
 "io SFNode backTexture;out SFTime bindTime;io SFNode bottomTexture;io SFNode frontTexture;"
 "io MFFloat:angle groundAngle;io MFColor groundColor;out SFBool isBound;io SFNode leftTexture;"
 "io SFNode rightTexture;in SFBool set_bind;io MFFloat:angle skyAngle;io MFColor skyColor 0 0 0;"
 "io SFNode topTexture;io SFFloat transparency 0;"},
{"TextureCoordinate", "Texturing", "texCoord",
 "io SFString mapping;io MFVec2f point;"},
{"TextureCoordinate3D", "Texturing3D", "texCoord",
 "io SFString mapping;io MFVec3f point;"},
{"TextureCoordinate4D", "Texturing3D", "texCoord",
 "io SFString mapping;io MFVec4f point;"},
{"TextureCoordinateGenerator", "Texturing", "texCoord",
 "io SFString mapping;io SFString mode SPHERE;io MFFloat parameter;"},
{"TextureProjector", "TextureProjection", "children",
 "io SFFloat ambientIntensity 0;out SFFloat aspectRatio;io SFColor color 1 1 1;"
 "io SFString description;io SFVec3f direction 0 0 1;io SFFloat:length farDistance -1;"
 "io SFFloat:angle fieldOfView 0.7854;io SFBool global true;io SFFloat intensity 1;"
 "io SFVec3f:length location 0 0 0;io SFFloat:length nearDistance -1;io SFBool on true;"
 "io SFFloat shadowIntensity 1;io SFBool shadows false;io SFNode texture;"
 "io SFVec3f upVector 0 1 0;"},
{"TextureProjectorParallel", "TextureProjection", "children",
 "io SFFloat ambientIntensity 0;out SFFloat aspectRatio;io SFColor color 1 1 1;"
 "io SFString description;io SFVec3f direction 0 0 1;io SFFloat:length farDistance -1;"
 "io SFVec4f:length fieldOfView -1 -1 1 1;io SFBool global true;io SFFloat intensity 1;"
 "io SFVec3f:length location 0 0 0;io SFFloat:length nearDistance -1;io SFBool on true;"
 "io SFFloat shadowIntensity 1;io SFBool shadows false;io SFNode texture;"
 "io SFVec3f upVector 0 1 0;"},
{"TextureProperties", "Texturing", "textureProperties",
 "io SFFloat anisotropicDegree 1;io SFColorRGBA borderColor 0 0 0 0;io SFInt32 borderWidth 0;"
 "io SFString boundaryModeR REPEAT;io SFString boundaryModeS REPEAT;"
 "io SFString boundaryModeT REPEAT;init SFBool generateMipMaps false;"
 "io SFString magnificationFilter FASTEST;io SFString minificationFilter FASTEST;"
 "io SFString textureCompression FASTEST;io SFFloat texturePriority 0;"},
{"TextureTransform", "Texturing", "textureTransform",
 "io SFVec2f center 0 0;io SFString mapping;io SFFloat:angle rotation 0;io SFVec2f scale 1 1;"
 "io SFVec2f translation 0 0;"},
{"TextureTransform3D", "Texturing3D", "textureTransform",
 "io SFVec3f center 0 0 0;io SFString mapping;io SFRotation rotation 0 0 1 0;"
 "io SFVec3f scale 1 1 1;io SFVec3f translation 0 0 0;"},
{"TextureTransformMatrix3D", "Texturing3D", "textureTransform",
 "io SFString mapping;io SFMatrix4f matrix 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1;"},
{"TimeSensor", "Time", "children",
 "io SFTime cycleInterval 1.0;out SFTime cycleTime;io SFString description;"
 "out SFTime elapsedTime;io SFBool enabled true;out SFFloat fraction_changed;"
 "out SFBool isActive;out SFBool isPaused;io SFBool loop false;io SFTime pauseTime 0;"
 "io SFTime resumeTime 0;io SFTime startTime 0;io SFTime stopTime 0;out SFTime time;"},
{"TimeTrigger", "EventUtilities", "children",
 "in SFBool set_boolean;out SFTime triggerTime;"},
{"ToneMappedVolumeStyle", "VolumeRendering", "renderStyle",
 "io SFColorRGBA coolColor 0 0 1 0;io SFBool enabled true;io SFNode surfaceNormals;"
 "io SFColorRGBA warmColor 1 1 0 0;"},
{"TouchSensor", "PointingDeviceSensor", "children",
 "io SFString description;io SFBool enabled true;out SFVec3f hitNormal_changed;"
 "out SFVec3f:length hitPoint_changed;out SFVec2f hitTexCoord_changed;out SFBool isActive;"
 "out SFBool isOver;out SFTime touchTime;"},
{"Transform", "Grouping", "children",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length center 0 0 0;io MFNode children;"
 "in MFNode removeChildren;io SFRotation rotation 0 0 1 0;io SFVec3f scale 1 1 1;"
 "io SFRotation scaleOrientation 0 0 1 0;io SFVec3f:length translation 0 0 0;"
 "io SFBool visible|render true;"},
{"TransformSensor", "EnvironmentalSensor", "children",
 "io SFVec3f:length center 0 0 0;io SFString description;io SFBool enabled true;"
 "out SFTime enterTime;out SFTime exitTime;out SFBool isActive;"
 "out SFRotation orientation_changed;out SFVec3f:length position_changed;"
 "io SFVec3f:length size 0 0 0;io SFNode targetObject;"},
{"TransmitterPdu", "DIS", "children",
 "io SFString address localhost;io SFVec3f:length antennaLocation 0 0 0;"
 "io SFInt32 antennaPatternLength 0;io SFInt32 antennaPatternType 0;io SFInt32 applicationID 0;"
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFInt32 cryptoKeyID 0;io SFInt32 cryptoSystem 0;"
 "io SFString description;io SFBool enabled true;io SFInt32 entityID 0;io SFInt32 frequency 0;"
 "io SFVec3d geoCoords 0 0 0;init MFString geoSystem \"GD\" \"WE\";io SFInt32 inputSource 0;"
 "out SFBool isActive;out SFBool isNetworkReader;out SFBool isNetworkWriter;"
 "out SFBool isRtpHeaderHeard;out SFBool isStandAlone;io SFInt32 lengthOfModulationParameters 0;"
 "io SFInt32 modulationTypeDetail 0;io SFInt32 modulationTypeMajor 0;"
 "io SFInt32 modulationTypeSpreadSpectrum 0;io SFInt32 modulationTypeSystem 0;"
 "io SFString multicastRelayHost;io SFInt32 multicastRelayPort 0;"
 "io SFString networkMode standAlone;io SFInt32 port 0;io SFFloat power 0.0;"
 "io SFInt32 radioEntityTypeCategory 0;io SFInt32 radioEntityTypeCountry 0;"
 "io SFInt32 radioEntityTypeDomain 0;io SFInt32 radioEntityTypeKind 0;"
 "io SFInt32 radioEntityTypeNomenclature 0;io SFInt32 radioEntityTypeNomenclatureVersion 0;"
 "io SFInt32 radioID 0;io SFTime readInterval 0.1;"
 "io SFVec3f:length relativeAntennaLocation 0 0 0;io SFBool rtpHeaderExpected false;"
 "io SFInt32 siteID 0;out SFTime timestamp;io SFFloat transmitFrequencyBandwidth 0;"
 "io SFInt32 transmitState 0;io SFBool visible|render true;io SFInt32 whichGeometry 1;"
 "io SFTime writeInterval 1.0;"},
{"TriangleFanSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io MFInt32 fanCount;io SFNode fogCoord;io SFNode normal;"
 "init SFBool normalPerVertex true;init SFBool solid true;io SFNode texCoord;"},
{"TriangleSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;io SFNode normal;init SFBool normalPerVertex true;"
 "init SFBool solid true;io SFNode texCoord;"},
{"TriangleSet2D", "Geometry2D", "geometry",
 "init SFBool solid false;io MFVec2f:length vertices;"},
{"TriangleStripSet", "Rendering", "geometry",
 "io MFNode attrib;init SFBool ccw true;io SFNode color;init SFBool colorPerVertex true;"
 "io SFNode coord;io SFNode fogCoord;io SFNode normal;init SFBool normalPerVertex true;"
 "init SFBool solid true;io MFInt32 stripCount;io SFNode texCoord;"},
{"TwoSidedMaterial", "Shape", "material",
 "io SFFloat ambientIntensity 0.2;io SFFloat backAmbientIntensity 0.2;"
 "io SFColor backDiffuseColor 0.8 0.8 0.8;io SFColor backEmissiveColor 0 0 0;"
 "io SFFloat backShininess 0.2;io SFColor backSpecularColor 0 0 0;io SFFloat backTransparency 0;"
 "io SFColor diffuseColor 0.8 0.8 0.8;io SFColor emissiveColor 0 0 0;"
 "io SFBool separateBackColor false;io SFFloat shininess 0.2;io SFColor specularColor 0 0 0;"
 "io SFFloat transparency 0;"},
{"UniversalJoint", "RigidBodyPhysics", "joints",
 "io SFVec3f:length anchorPoint 0 0 0;io SFVec3f axis1 1 0 0;io SFVec3f axis2 0 1 0;"
 "io SFNode body1;out SFVec3f:length body1AnchorPoint;out SFVec3f body1Axis;io SFNode body2;"
 "out SFVec3f:length body2AnchorPoint;out SFVec3f body2Axis;io MFString forceOutput \"NONE\";"
 "io SFFloat stop1Bounce 0;io SFFloat stop1ErrorCorrection 0.8;io SFFloat stop2Bounce 0;"
 "io SFFloat stop2ErrorCorrection 0.8;"},
{"UnlitMaterial", "Shape", "material",
 "io SFColor emissiveColor 1 1 1;io SFNode emissiveTexture;io SFString emissiveTextureMapping;"
 "io SFFloat normalScale 1;io SFNode normalTexture;io SFString normalTextureMapping;"
 "io SFFloat transparency 0;"},
{"Viewpoint", "Navigation", "children",
 "out SFTime bindTime;io SFVec3f:length centerOfRotation 0 0 0;io SFString description;"
 "io SFFloat:length farDistance -1;io SFFloat:angle fieldOfView 0.7854;out SFBool isBound;"
 "io SFBool jump true;io SFNode navigationInfo;io SFFloat:length nearDistance -1;"
 "io SFRotation orientation 0 0 1 0;io SFVec3f:length position 0 0 10;"
 "io SFBool retainUserOffsets false;in SFBool set_bind;io SFBool viewAll false;"},
{"ViewpointGroup", "Navigation", "children",
 "io SFVec3f:length center 0 0 0;io MFNode children;io SFString description;"
 "io SFBool displayed true;io SFBool retainUserOffsets false;io SFVec3f:length size 0 0 0;"},
{"Viewport", "Layering", "viewport",
 "in MFNode addChildren;init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io MFNode children;io MFFloat clipBoundary 0 1 0 1;"
 "in MFNode removeChildren;io SFBool visible|render true;"},
{"VisibilitySensor", "EnvironmentalSensor", "children",
 "io SFVec3f:length center 0 0 0;io SFString description;io SFBool enabled true;"
 "out SFTime enterTime;out SFTime exitTime;out SFBool isActive;io SFVec3f:length size 0 0 0;"},
{"VolumeData", "VolumeRendering", "children",
 "init SFVec3f:length bboxCenter 0 0 0;io SFBool bboxDisplay false;"
 "init SFVec3f bboxSize -1 -1 -1;io SFVec3f:length dimensions 1 1 1;io SFNode renderStyle;"
 "io SFBool visible|render true;io SFNode voxels;"},
{"VolumeEmitter", "ParticleSystems", "emitter",
 "io SFNode coord;init MFInt32 coordIndex -1;io SFVec3f direction 0 1 0;"
 "init SFBool internal true;io SFFloat mass 0;io SFBool on true;in MFInt32 set_coordIndex;"
 "io SFFloat:length speed 0;io SFFloat surfaceArea 0;io SFFloat variation 0.25;"},
{"VolumePickSensor", "Picking", "children",
 "io SFString description;io SFBool enabled true;init SFString intersectionType BOUNDS;"
 "out SFBool isActive;io SFString matchCriterion MATCH_ANY;io MFString objectType \"ALL\";"
 "out MFNode pickedGeometry;io SFNode pickingGeometry;io MFNode pickTarget;"
 "init SFString sortOrder CLOSEST;"},
{"WaveShaper", "Sound", "children",
 "out SFInt32 channelCount;io SFString channelCountMode MAX;"
 "io SFString channelInterpretation SPEAKERS;io MFNode children;io MFFloat curve;"
 "io SFString description;out SFTime elapsedTime;io SFBool enabled true;io SFFloat gain 1;"
 "out SFBool isActive;out SFBool isPaused;io SFString oversample NONE;io SFTime pauseTime 0;"
 "io SFTime resumeTime 0;io SFTime startTime 0;io SFTime stopTime 0;io SFTime tailTime 0;"},
{"WindPhysicsModel", "ParticleSystems", "physics",
 "io SFVec3f direction 1 0 0;io SFBool enabled true;io SFFloat gustiness 0.1;"
 "io SFFloat:length speed 0.1;io SFFloat turbulence 0;"},
{"WorldInfo", "Core", "children",
 "io MFString info;io SFString title;"},
