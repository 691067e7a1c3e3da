package cli_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/testkit"
)

// The cases lie beside the real data, and their figures come from a separate implementation.
func TestFiguresAgreeWithAnotherImplementation(t *testing.T) {
	t.Chdir(testkit.RealData(t, ""))
	text, err := os.ReadFile("../expected.json")
	if os.IsNotExist(err) {
		t.Skip("needs expected.json beside the folder of real data")
	}
	require.NoError(t, err)
	var expected struct {
		Cases []struct {
			Args   string
			Expect map[string]map[string]float64
		}
	}
	require.NoError(t, json.Unmarshal(text, &expected))
	require.NotEmpty(t, expected.Cases)
	for _, c := range expected.Cases {
		blocks := runJSON[map[string]json.RawMessage](t, c.Args+" --seeds 1")
		for block, figures := range c.Expect {
			var got map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(blocks[block], &got))
			for key, want := range figures {
				assert.InEpsilon(t, want, record{key: string(got[key])}.number(t, key), 1e-6, "%s.%s of %s", block, key, c.Args)
			}
		}
	}
}
