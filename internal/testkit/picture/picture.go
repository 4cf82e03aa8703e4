// Package picture draws a terminal's screen as a PNG, for the docs. It needs fontconfig and DejaVu Sans Mono.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"director/internal/text/grid"
)

// In pixels.
const (
	fontSize   = 23
	cellWidth  = 14
	cellHeight = 30
	baseline   = 23
	margin     = 20
)

// Terminal is the colours that a terminal supplies itself.
type Terminal struct {
	Foreground, Background color.Color
	// Palette is the first eight colours, which stand for their bright forms too.
	Palette [8]string
}

// Dark and Light are typical terminals.
var (
	Dark = Terminal{ansi.XParseColor("#D1D5DB"), ansi.XParseColor("#11151C"),
		[8]string{"#6B7280", "#F87171", "#86EFAC", "#FCD34D", "#93C5FD", "#D8B4FE", "#67E8F9", "#E5E7EB"}}
	Light = Terminal{ansi.XParseColor("#1F2937"), ansi.XParseColor("#FFFFFF"),
		[8]string{"#6B7280", "#B91C1C", "#15803D", "#A16207", "#1D4ED8", "#7E22CE", "#0E7490", "#9CA3AF"}}
)

// Save writes the picture of a screen.
func Save(path string, screen grid.Grid, terminal Terminal) error {
	regular, err := loadFace("Book")
	if err != nil {
		return err
	}
	bold, err := loadFace("Bold")
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(image.Rect(-margin, -margin, screen.Width()*cellWidth+margin, screen.Height()*cellHeight+margin))
	fill(canvas, canvas.Bounds(), terminal.Background)
	for y := range screen.Height() {
		for x := range screen.Width() {
			cell, face := screen.At(x, y), regular
			if cell.Style.Attrs&cellbuf.BoldAttr != 0 {
				face = bold
			}
			ink, paper := terminal.colours(cell.Style)
			area := image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(x*cellWidth, y*cellHeight))
			if paper != terminal.Background {
				fill(canvas, area, paper)
			}
			if !drawLines(canvas, area, cell.Text, ink) {
				pen := font.Drawer{Dst: canvas, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(area.Min.X, area.Min.Y+baseline)}
				pen.DrawString(cell.Text)
			}
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, canvas)
}

func loadFace(style string) (font.Face, error) {
	path, err := exec.Command("fc-match", "--format=%{file}", "DejaVu Sans Mono:style="+style).Output()
	if err != nil || !strings.Contains(string(path), "DejaVuSansMono") {
		return nil, fmt.Errorf("fc-match finds no DejaVu Sans Mono %s: install fontconfig and the DejaVu fonts", style)
	}
	data, err := os.ReadFile(string(path))
	if err != nil {
		return nil, err
	}
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72, Hinting: font.HintingFull})
}

func (t Terminal) colours(style grid.Style) (ink, paper color.Color) {
	resolve := func(c, unset color.Color) color.Color {
		switch c := c.(type) {
		case nil:
			return unset
		case ansi.BasicColor:
			return ansi.XParseColor(t.Palette[c%8])
		default:
			return c
		}
	}
	ink, paper = resolve(style.Fg, t.Foreground), resolve(style.Bg, t.Background)
	if style.Attrs&cellbuf.FaintAttr != 0 {
		faint := color.NRGBAModel.Convert(ink).(color.NRGBA)
		faint.A = 140
		ink = faint
	}
	if style.Attrs&cellbuf.ReverseAttr != 0 {
		return paper, ink
	}
	return ink, paper
}

func fill(canvas draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(canvas, area, image.NewUniform(c), image.Point{}, draw.Over)
}
