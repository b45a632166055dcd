"""The witness index: nine measures of a record and a model. docs/witness-index.md defines them."""
