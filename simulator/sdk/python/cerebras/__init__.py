"""Stand-ins for the Cerebras SDK's modules, over wafercc's CSL simulator."""
