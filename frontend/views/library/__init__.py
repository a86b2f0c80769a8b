"""Reading the inventories and corpora that campaigns draw on."""
