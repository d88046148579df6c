// CSS colors that both the document and the 3D view use.

export const axisColors = ["#ff8178", "#6fd97b", "#78aeff"];
export const trailColors = ["#6cb2ff", "#7ddc9a", "#c8a2ff", "#f2dc6b", "#5fd8d8", "#ff9d8a"];
export const neutralColor = "#b9c7dc";
export const secondSceneColor = "#ffb14e";
export const differenceColor = "#ff5fa2";
export const boneColor = "#b084ff";
