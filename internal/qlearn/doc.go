// Package qlearn holds the learners. They see states, features, moves and costs as plain numbers and know no finance.
//
// The classic learners are those of the two papers. A Planner is any of the three that weigh an edge against
// the cost of acting on it. docs/agents.md gives their equations.
package qlearn
