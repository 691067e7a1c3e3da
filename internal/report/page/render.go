package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"strings"

	"qtrade/internal/report"
)

var (
	//go:embed web/page.html
	layout string
	//go:embed web/page.css
	style string
	//go:embed web/charts.js
	script string
	//go:embed web/echarts.min.js
	library string
	//go:embed web/echarts.LICENSE.txt
	licence string
)

// signature begins every page, and so tells a file that may be replaced.
const signature = "<!DOCTYPE html>\n<!-- qtrade report -->\n"

// HTML returns the whole file.
func (p *Page) HTML() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"text": report.Printable, "counted": report.Counted, "tone": toneClass, "classes": cellClasses,
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	// The browser runs only these very scripts, and fetches nothing.
	policy := fmt.Sprintf("default-src 'none'; script-src %s %s; style-src %s; base-uri 'none'; form-action 'none'",
		allow(library), allow(script), allow(style))
	out := bytes.NewBufferString(signature)
	err = t.Execute(out, struct {
		*Page
		Policy, Licence string
		Style           template.CSS
		Library, Script template.JS
	}{p, policy, licence, template.CSS(style), template.JS(library), template.JS(script)})
	return out.Bytes(), err
}

func allow(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func toneClass(tone report.Tone) string { return [...]string{"bad", "", "good"}[tone+1] }

// cellClasses shades good and bad news in green and red, and other figures in blue and orange.
func cellClasses(c report.Cell) string {
	const shades, longWords = 8, 44
	switch {
	case math.Abs(c.Shade) > 0:
		hue := [...]string{"down", "below", "up"}[c.Tone+1]
		if c.Tone == report.Plain && c.Shade > 0 {
			hue = "above"
		}
		return fmt.Sprintf("%s s%d", hue, min(int(math.Abs(c.Shade)*shades)+1, shades))
	case c.Words && len(c.Text) > longWords:
		return "words long"
	case c.Words:
		return strings.TrimSpace("words " + toneClass(c.Tone))
	}
	return toneClass(c.Tone)
}
