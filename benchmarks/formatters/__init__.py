"""Does drift stay quiet through a real formatter, and speak up for a change of one token?"""
