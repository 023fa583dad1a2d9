"""The parts of the Search page's form. Each control saves its entry in the study."""
