package cli

import (
	"runtime/debug"
	"strings"
)

// release is the version in the changelog's first heading.
const release = "0.1.0"

// version adds the commit that was built, where the build knows it.
func version() string {
	text := release
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				text += "+" + setting.Value[:min(len(setting.Value), 12)]
			} else if setting.Key == "vcs.modified" && setting.Value == "true" && strings.Contains(text, "+") {
				text += ".modified"
			}
		}
	}
	return text
}
