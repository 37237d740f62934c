package dosing

default allow := false

allow if {
	input.dose_mg <= data.max_dose_mg
	input.dose_mg >= data.min_dose_mg
	medication := lower(trim_space(input.medication))
	every drug in data.contraindications { lower(drug) != medication }
	input.route in {"oral", "iv", "subcutaneous", "intramuscular"}
	input.reasoning != ""
}
