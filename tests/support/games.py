"""The smallest games that pass and fail a playtest."""

GOOD = """<!doctype html>
<meta name="viewport" content="width=device-width">
<title>Dot</title>
<body style="margin:0"><canvas width="320" height="240"></canvas>
<script>
const pen = document.querySelector("canvas").getContext("2d");
let x = 150;
function draw() {
  pen.fillStyle = "#123"; pen.fillRect(0, 0, 320, 240);
  pen.fillStyle = "#fc6"; pen.fillRect((x % 300 + 300) % 300, 100, 20, 20);
}
onkeydown = (event) => { x += event.key === "ArrowLeft" ? -23 : 17; draw(); return false; };
onpointerdown = () => { x += 31; draw(); };
draw();
</script>
"""
THROWS = GOOD.replace("let x = 150;", "let x = 150; lantern.light();")
NO_PLAYER = ("Done.", "It needs no player.")
"""How a model finishes a new game without a player: the gate asks it for one, once."""
