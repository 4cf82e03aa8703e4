package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// arms says which way each line character reaches from the middle of its cell: up, down, left or right.
var arms = map[string]string{
	"─": "lr", "│": "ud", "━": "lr", "┃": "ud", "├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru", "┼": "udlr", "└": "ur",
}

// corners says on which side of the middle each rounded corner's centre lies.
var corners = map[string]image.Point{"╭": {1, 1}, "╮": {-1, 1}, "╰": {1, -1}, "╯": {-1, -1}}

// drawLines draws a line character so that it meets its neighbours, as terminals do and fonts do not.
func drawLines(canvas draw.Image, cell image.Rectangle, character string, ink color.Color) bool {
	if r := []rune(character); len(r) == 1 && r[0] >= '▁' && r[0] <= '█' {
		fill(canvas, image.Rect(cell.Min.X, cell.Max.Y-cell.Dy()*int(r[0]-'▁'+1)/8, cell.Max.X, cell.Max.Y), ink)
		return true
	}
	middle, half := cell.Min.Add(cell.Size().Div(2)), 1
	if character == "━" || character == "┃" {
		half = 2
	}
	hub := image.Rectangle{middle, middle}.Inset(-half)
	for _, arm := range arms[character] {
		fill(canvas, map[rune]image.Rectangle{
			'u': image.Rect(hub.Min.X, cell.Min.Y, hub.Max.X, hub.Max.Y),
			'd': image.Rect(hub.Min.X, hub.Min.Y, hub.Max.X, cell.Max.Y),
			'l': image.Rect(cell.Min.X, hub.Min.Y, hub.Max.X, hub.Max.Y),
			'r': image.Rect(hub.Min.X, hub.Min.Y, cell.Max.X, hub.Max.Y),
		}[arm], ink)
	}
	side, rounded := corners[character]
	if rounded {
		drawCorner(canvas, cell, middle, side, ink)
	}
	if character == "▌" {
		fill(canvas, image.Rect(cell.Min.X, cell.Min.Y, middle.X, cell.Max.Y), ink)
	}
	return arms[character] != "" || rounded || character == "▌"
}

func drawCorner(canvas draw.Image, cell image.Rectangle, middle, side image.Point, ink color.Color) {
	const radius = cellWidth / 2
	centre := middle.Add(side.Mul(radius))
	mask := image.NewAlpha(cell)
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			// Past the centre, the arc goes on as a straight line.
			across := max((float64(centre.X-x)-0.5)*float64(side.X), 0)
			along := max((float64(centre.Y-y)-0.5)*float64(side.Y), 0)
			cover := 1.5 - math.Abs(math.Hypot(across, along)-radius)
			mask.SetAlpha(x, y, color.Alpha{A: uint8(255 * min(max(cover, 0), 1))})
		}
	}
	draw.DrawMask(canvas, cell, image.NewUniform(ink), image.Point{}, mask, cell.Min, draw.Over)
}
